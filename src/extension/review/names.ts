/** In workspace state and in `when` clauses: whether the list of a review is shown. */
export const REVIEW_STATE = 'promptpilot.isReviewing';
