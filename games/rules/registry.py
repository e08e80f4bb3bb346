from games.rules.ricky import RICKY
from games.rules.rummy import RUMMY
from games.rules.variant import Variant

VARIANTS: dict[str, Variant] = {variant.key: variant for variant in (RICKY, RUMMY)}
