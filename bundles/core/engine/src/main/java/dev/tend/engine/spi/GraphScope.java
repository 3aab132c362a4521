package dev.tend.engine.spi;

/**
 * Identifies the graph that undo records belong to, by its name and the source it was loaded from.
 */
public record GraphScope(String graph, String source) {}
