"""The evening around the games: guests, seats, hosting, results and the cup.

Every value here is frozen, and every rule is a function from one value to the next. Nothing here sends,
stores or calls a game, so a refused request changes nothing, and a changed evening is a different object.
"""
