from .claims import (
    by_claim as by_claim,
    region as region,
    report_areas as report_areas,
    report_ratios as report_ratios,
    report_verdicts as report_verdicts,
    summary as summary,
    verdict_in_words as verdict_in_words,
)
from .exercises import check as check
from .markup import (
    listing as listing,
    number as number,
    plain as plain,
    sentence_case as sentence_case,
    with_interval as with_interval,
)
from .notebook import setup as setup
from .own_pieces import (
    import_pieces as import_pieces,
    report_own_basis as report_own_basis,
    with_own as with_own,
)
from .prose import (
    benchmark_results as benchmark_results,
    keep_trials as keep_trials,
    progress as progress,
    record as record,
    save as save,
    say as say,
    say_if as say_if,
    table as table,
    verdict as verdict,
    verdict_on_gain as verdict_on_gain,
)
from .sliders import slider as slider
