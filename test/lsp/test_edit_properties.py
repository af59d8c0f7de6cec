"""What must hold of the text after any pass, tried on the project's own inputs."""

import random
from collections import Counter

from lsp.server_test import ServerTest
from support.edit_trials import chunks_of, draw_trial, judge
from support.programs import ROOT

FOLDERS = ["examples", "test/lit/bounds", "test/lit/passes"]
TRIALS_PER_FILE = 4


class AnyPass(ServerTest):
    def test_the_text_means_the_result_and_keeps_what_was_not_touched(self):
        editor = self.start_editor()
        counts = Counter()
        for file in sorted(file for folder in FOLDERS for file in (ROOT / folder).glob("*.mlir")):
            dice = random.Random(file.name)
            for _ in range(TRIALS_PER_FILE):
                trial = draw_trial(dice.choice(chunks_of(file)), dice)
                with self.subTest(file=file.name, flag=trial.flag):
                    counts.update(judge(editor, trial))
        self.assertGreater(counts["applied"], 10)
        self.assertEqual(counts["reprinted"], 0)
        # A value that is hoisted may have to change its name.
        self.assertGreater(counts["kept"], 0.95 * counts["untouched"])
