"""The load tester: plays whole games in many rooms, checks them, and times every action."""
