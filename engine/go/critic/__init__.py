"""The critic: a forecast of who will own each point, from tables that games have taught."""
