package dev.tend.gapi.puppet.weave;

import dev.tend.gapi.puppet.catalog.Item;

/** One resource or container before another. */
public record Relation(Item from, Item to, boolean refreshes) {}
