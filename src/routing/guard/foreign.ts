// Without a lexicon for the language, a rewrite is trusted only while it stays close to what was typed.

import { ownWords } from '../../text/pasted';
import { sentencesOf } from '../../text/sentences';
import { wordsIn } from '../offline/vocabulary';

const NEGATION =
  /(?<![\p{L}])(?:no|sin|nunca|não|nao|sem|pas|sans|jamais|nicht|nichts|kein\p{L}*|ohne|non|senza|niet|geen|nie|bez|не|без|нет)(?![\p{L}])|[不别別勿没]|ない|ません|せず|지 ?[마말않]/giu;
const UNSPACED = /[\u0e00-\u0e7f\u3040-\u9fff\uac00-\ud7af]/g;
const MIN_SHARED = 0.7;

/** Word stems, or single characters where a script has no spaces. */
function piecesOf(text: string): Set<string> {
  const words = wordsIn(text.replace(UNSPACED, ' ')).filter((word) => word.length > 3);
  return new Set([
    ...words.map((word) => word.normalize('NFD').replace(/\p{M}/gu, '').slice(0, 4)),
    ...(text.match(UNSPACED) ?? []),
  ]);
}

/** The part of `text` that `other` has too, from 0 to 1. */
export function sharedPart(text: string, other: string): number {
  const [pieces, others] = [[...piecesOf(text)], piecesOf(other)];
  return pieces.length === 0 ? 1 : pieces.filter((piece) => others.has(piece)).length / pieces.length;
}

export function faultInOtherLanguage(typed: string, rewrite: string): string | null {
  const negations = (text: string) => ownWords(text).match(NEGATION)?.length ?? 0;
  if (negations(typed) !== negations(rewrite)) return 'The rewrite added or lost a negation.';
  const sentences = sentencesOf(ownWords(rewrite)).filter((sentence) => sentence !== 'Constraints:');
  if (sentences.some((sentence) => sharedPart(sentence, typed) < MIN_SHARED / 2))
    return 'The rewrite added a sentence of its own.';
  const staysClose = sharedPart(typed, rewrite) >= MIN_SHARED && sharedPart(rewrite, typed) >= MIN_SHARED - 0.1;
  return staysClose ? null : 'The rewrite strayed too far from your words to be checked in this language.';
}
