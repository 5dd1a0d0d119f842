"""Tests that pass and leave gaps, for `claimant grade` to find."""

# Capability: cart

import unittest

from shop.cart import Cart, Item
from shop.pricing import discounted, format_cents, instalments, parse_cents


class Shop(unittest.TestCase):
    # Requirement: Totals add up
    # Scenario: An empty cart is free
    # GIVEN an empty cart
    # WHEN it is totalled
    # THEN the total is zero
    def test_empty(self):
        self.assertEqual(Cart().total(), 0)

    def test_delivery(self):
        self.assertEqual(Cart([Item("tea", 500)]).total(), 999)
        self.assertEqual(Cart([Item("pot", 9000)]).total(), 9000)

    def test_prices(self):
        self.assertEqual(discounted(1000, 10), 900)
        self.assertEqual(instalments(10, 2), [5, 5])
        self.assertEqual(parse_cents(format_cents(150)), 150)
