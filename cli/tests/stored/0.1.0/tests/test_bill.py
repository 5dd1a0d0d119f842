# Capability: bills

import unittest

import bill


class Bills(unittest.TestCase):
    # Requirement: Bills add up
    # Scenario: A small order pays for delivery
    # THEN the fee is added
    def test_fee(self):
        self.assertEqual(bill.fee(200), 499)

    # Requirement: Bills add up
    # Scenario: A bill is shared
    # THEN the shares are equal
    def test_split(self):
        self.assertEqual(bill.split(10, 2), [5, 5])
