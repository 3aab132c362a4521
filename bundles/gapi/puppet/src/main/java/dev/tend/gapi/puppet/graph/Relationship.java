package dev.tend.gapi.puppet.graph;

import dev.tend.gapi.puppet.catalog.CatalogItem;

/** One resource or container before another. */
public record Relationship(CatalogItem from, CatalogItem to, boolean refreshes) {}
