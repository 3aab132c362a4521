package dev.tend.gapi.puppet.graph;

import dev.tend.gapi.puppet.catalog.CatalogItem;

/** Orders one resource or container before another. */
public record Relationship(CatalogItem from, CatalogItem to, boolean refreshes) {}
