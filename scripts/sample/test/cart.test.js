import assert from 'node:assert/strict';
import { test } from 'node:test';
import { subtotal, total } from '../src/cart.js';

const items = [
  { name: 'Notebook', cents: 450, quantity: 2 },
  { name: 'Pen', cents: 100, quantity: 1 },
];

test('adds up the items', () => assert.equal(subtotal(items), 1000));
test('charges nothing for an empty cart', () => assert.equal(total([]), 0));
test('adds shipping', () => assert.equal(total(items), 1499));
test('takes a discount off the items, and not off shipping', () => assert.equal(total(items, 'WELCOME10'), 1399));
