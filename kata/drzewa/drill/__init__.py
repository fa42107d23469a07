"""The questions of `kata przepytaj`. Students get these files, so a question that mirrors a step is built backwards,
from its answer.
"""

from kata.drzewa.drill import ensembles, trees
from kata.practice.drill.question import Kind

_DECIDING, _SPACE = "1. Jak drzewo podejmuje decyzję", "2. Jak drzewo widzi przestrzeń cech"
_PRUNING, _FOREST, _BOOSTING, _IMPORTANCE = "3. Przycinanie", "4. Las losowy", "5. Boosting", "6. Ważność cech"

KINDS = [
    Kind("zadanie1", trees.impurity_of_a_node, _DECIDING),
    Kind("zadanie1", trees.gain_of_a_split, _DECIDING),
    Kind("zadanie1", trees.better_split, _DECIDING),
    Kind("zadanie2", trees.way_through_a_tree, _SPACE),
    Kind("zadanie2", trees.least_depth, _SPACE),
    Kind("zadanie3", trees.surviving_subtree, _PRUNING),
    Kind("zadanie3", trees.price_of_a_branch, _PRUNING),
    Kind("zadanie4", ensembles.left_out_of_a_sample, _FOREST),
    Kind("zadanie4", ensembles.vote_of_three, _FOREST),
    Kind("zadanie5", ensembles.strongest_in_the_root, _FOREST),
    Kind("zadanie5", ensembles.second_in_the_root, _FOREST),
    Kind("zadanie6", ensembles.one_step_of_boosting, _BOOSTING),
    Kind("zadanie6", ensembles.three_steps_of_boosting, _BOOSTING),
    Kind("zadanie7", ensembles.noise_that_ranks_higher, _IMPORTANCE),
    Kind("zadanie7", ensembles.importance_by_shuffling, _IMPORTANCE),
]
