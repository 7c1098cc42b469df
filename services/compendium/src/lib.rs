//! A Pathfinder compendium: crawl the bestiary, search the spells, and fight real encounters.
