package dev.tend.engine.spi;

/** Identifies the graph that undo records belong to, by its name and its source. */
public record GraphScope(String graph, String source) {}
