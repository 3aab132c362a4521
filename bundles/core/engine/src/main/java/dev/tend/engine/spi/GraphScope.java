package dev.tend.engine.spi;

/** Whose records are whose: a graph's name, and where it came from. */
public record GraphScope(String graph, String source) {}
