"""The genes that switch on the playouts' rules for life and death. A rule holds while its gene is above 0."""

from engine.go.genes.families import GeneSet

FIGHT_GENES = GeneSet(limit=300, added=True)
_rule = FIGHT_GENES.declare

VITAL_POINTS = _rule("fight_eyes", "Both sides take the vital point of a small eye space, even one that holds stones")
RACES = _rule(
    "fight_races", "In a close race or a seki of up to six liberties, a chain keeps up, and fills none of its own"
)
LATE_SACRIFICES = _rule(
    "fight_sekis", "Three stones or more are not given up beside an outer chain that has three liberties or more"
)
