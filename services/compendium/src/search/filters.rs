//! Narrows a set of records by a request's filters: AND between them, OR within each.

use super::{
    index::{MonsterIndex, SpellIndex},
    request::{MonsterFilters, SpellFilters, rating},
    set::Candidates,
    terms::Terms,
};

impl SpellIndex {
    pub(super) fn filter(
        &self,
        filters: &SpellFilters,
        stems: &[String],
        mut candidates: Candidates,
    ) -> Candidates {
        let SpellFilters { levels, components, classes, schools, .. } = filters;
        if levels.is_empty() {
            keep_any(&mut candidates, &self.classes, classes);
        } else {
            // One pair must have both the class and the level.
            let any_class = [String::new()];
            let is_named = |class: &&String| classes.is_empty() || !class.is_empty();
            let classes = if classes.is_empty() { &any_class[..] } else { classes };
            let wanted =
                (0..).zip(&self.classes_by_level).filter(|(level, _)| levels.contains(level));
            candidates.keep_any(wanted.flat_map(|(_, terms)| {
                classes.iter().filter(is_named).filter_map(|class| terms.get(class))
            }));
        }
        keep_any(&mut candidates, &self.schools, schools);
        keep_any(&mut candidates, &self.components, components);
        keep_any(&mut candidates, &self.stems, stems);
        candidates
    }
}

impl MonsterIndex {
    pub(super) fn filter(
        &self,
        filters: &MonsterFilters,
        mut candidates: Candidates,
    ) -> Candidates {
        if filters.cr_min.or(filters.cr_max).is_some() {
            let range = filters.cr_min.unwrap_or(f64::MIN)..=filters.cr_max.unwrap_or(f64::MAX);
            let within = self
                .ratings
                .iter()
                .filter(|(cr, _)| rating(cr).is_some_and(|cr| range.contains(&cr)));
            candidates.keep_any(within.map(|(_, monsters)| monsters));
        }
        keep_any(&mut candidates, &self.types, &filters.types);
        keep_any(&mut candidates, &self.subtypes, &filters.subtypes);
        candidates
    }
}

/// An empty list does not filter.
fn keep_any(candidates: &mut Candidates, terms: &Terms, values: &[String]) {
    if !values.is_empty() {
        candidates.keep_any(values.iter().filter_map(|value| terms.get(value)));
    }
}
