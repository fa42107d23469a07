"""The questions of `kata przepytaj`. Students get these files, so a question that mirrors a step is built backwards,
from its answer.
"""

from kata.drzewa.drill import ensembles, trees
from kata.practice.drill.question import Kind

_DECIDING, _SPACE = "1. Jak drzewo podejmuje decyzję", "2. Jak drzewo widzi przestrzeń cech"
_PRUNING, _FOREST, _BOOSTING, _IMPORTANCE = "3. Przycinanie", "4. Las losowy", "5. Boosting", "6. Ważność cech"

KINDS = [
    Kind("zadanie1", _DECIDING, trees.impurity_of_a_node),
    Kind("zadanie1", _DECIDING, trees.gain_of_a_split),
    Kind("zadanie1", _DECIDING, trees.better_split),
    Kind("zadanie2", _SPACE, trees.way_through_a_tree),
    Kind("zadanie2", _SPACE, trees.least_depth),
    Kind("zadanie3", _PRUNING, trees.surviving_subtree),
    Kind("zadanie3", _PRUNING, trees.price_of_a_branch),
    Kind("zadanie4", _FOREST, ensembles.left_out_of_a_sample),
    Kind("zadanie4", _FOREST, ensembles.vote_of_three),
    Kind("zadanie5", _FOREST, ensembles.strongest_in_the_root),
    Kind("zadanie5", _FOREST, ensembles.second_in_the_root),
    Kind("zadanie6", _BOOSTING, ensembles.one_step_of_boosting),
    Kind("zadanie6", _BOOSTING, ensembles.three_steps_of_boosting),
    Kind("zadanie7", _IMPORTANCE, ensembles.noise_that_ranks_higher),
    Kind("zadanie7", _IMPORTANCE, ensembles.importance_by_shuffling),
]
