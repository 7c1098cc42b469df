//! The map from stable ids to bevy entities.

use bevy_ecs::entity::Entity;

use crate::Id;

const PAGE_IDS: usize = 256;

/// Ids are never reused, so they are kept in pages, and a page whose entities are all gone is
/// freed: a long run's memory follows its living entities, not its history.
#[derive(Default)]
pub(crate) struct Directory {
    pages: Vec<Page>,
    living: u32,
}

#[derive(Default)]
struct Page {
    entities: Vec<Option<Entity>>,
    living: u32,
}

fn locate(id: Id) -> (usize, usize) {
    (id.number() as usize / PAGE_IDS, id.number() as usize % PAGE_IDS)
}

impl Directory {
    pub(crate) fn len(&self) -> u32 {
        self.living
    }

    #[inline]
    pub(crate) fn get(&self, id: Id) -> Option<Entity> {
        let (page, slot) = locate(id);
        *self.pages.get(page)?.entities.get(slot)?
    }

    #[inline]
    pub(crate) fn insert(&mut self, id: Id, entity: Entity) {
        let (page, slot) = locate(id);
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, Page::default);
        }
        let page = &mut self.pages[page];
        if page.entities.len() <= slot {
            page.entities.resize(slot + 1, None);
        }
        page.entities[slot] = Some(entity);
        page.living += 1;
        self.living += 1;
    }

    pub(crate) fn remove(&mut self, id: Id) -> Option<Entity> {
        let (page, slot) = locate(id);
        let page = self.pages.get_mut(page)?;
        let entity = page.entities.get_mut(slot)?.take()?;
        page.living -= 1;
        self.living -= 1;
        if page.living == 0 && page.entities.len() == PAGE_IDS {
            page.entities = Vec::new();
        }
        Some(entity)
    }

    /// The living entities, in id order.
    pub(crate) fn iter(&self) -> impl Iterator<Item = (Id, Entity)> {
        self.pages.iter().enumerate().flat_map(|(number, page)| {
            page.entities.iter().enumerate().filter_map(move |(slot, entity)| {
                entity.map(|entity| (Id::new((number * PAGE_IDS + slot) as u32), entity))
            })
        })
    }

    /// Forgets every entity, but keeps the memory for the next run.
    pub(crate) fn clear(&mut self) {
        for page in &mut self.pages {
            page.entities.clear();
            page.living = 0;
        }
        self.living = 0;
    }
}
