//! Names, reduced to what two spellings of one name have in common.

/// Lower case, with a single blank for each run of anything but letters and digits.
pub(crate) fn key(name: &str) -> String {
    let name = name.to_lowercase();
    let words = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty());
    words.collect::<Vec<_>>().join(" ")
}

/// The words of [`key`] in sorted order, so that `Badger, Dire` is `Dire Badger`.
pub(crate) fn words(name: &str) -> String {
    let key = key(name);
    let mut words: Vec<&str> = key.split(' ').collect();
    words.sort_unstable();
    words.join(" ")
}
