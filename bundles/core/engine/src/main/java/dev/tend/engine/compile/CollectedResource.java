package dev.tend.engine.compile;

/** An export that has become a step of the graph that collects it. */
record CollectedResource(ExportSelection selection, Step step) {}
