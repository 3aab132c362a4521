package dev.tend.engine.execute;

import dev.tend.engine.compile.CompiledGraph;
import dev.tend.engine.purge.PathsInUse;
import java.nio.file.Path;
import java.util.Set;

/**
 * The graph in force, as the load thread hands it to the scheduler.
 *
 * @param graph with the steps that undo former resources
 * @param files the files and folders that it was read from
 */
public record GraphSnapshot(CompiledGraph graph, Set<Path> files, PathsInUse pathsInUse) {}
