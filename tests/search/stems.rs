//! Keywords: stop words, and Porter's stemmer.

use tickwright_compendium::search::keywords;

#[test]
fn every_step_of_the_stemmer_is_taken() {
    let cases = "caresses:caress ponies:poni cats:cat caress:caress feed:feed agreed:agre plastered:plaster \
        bled:bled motoring:motor sing:sing conflated:conflat troubled:troubl sized:size hopping:hop \
        falling:fall hissing:hiss fizzed:fizz failing:fail filing:file happy:happi sky:sky \
        relational:relat conditional:condit rational:ration digitizer:digit differently:differ \
        vietnamization:vietnam decisiveness:decis hopefulness:hope sensibility:sensibl \
        triplicate:triplic formative:form electrical:electr goodness:good allowance:allow \
        replacement:replac adjustment:adjust adoption:adopt opinion:opinion communism:commun \
        probate:probat rate:rate cease:ceas controlling:control roll:roll syzygy:syzygi saying:sai";
    for (word, stem) in cases.split_whitespace().map(|case| case.split_once(':').unwrap()) {
        assert_eq!(keywords(word), [stem]);
    }
}

#[test]
fn the_authors_amendments_apply() {
    assert_eq!(keywords("possibly possible"), ["possibl"]);
    assert_eq!(keywords("ecology ecological"), ["ecolog"]);
}

#[test]
fn stop_words_go_before_stemming_and_short_stems_after() {
    assert_eq!(keywords("Don't you dare, themselves: 2d6 oxen used ties"), ["dare", "oxen"]);
    assert_eq!(keywords("being beings wills will"), ["will"]);
    assert_eq!(keywords("feet.Small naïve FEET"), ["feet", "small"]);
}
