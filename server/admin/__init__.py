"""The operator's console: orders for every node, and views of rooms without their secrets."""
