import { readPayload } from '../payload';

readPayload(process.env);
