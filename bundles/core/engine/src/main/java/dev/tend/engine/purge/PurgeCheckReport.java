package dev.tend.engine.purge;

import dev.tend.api.kind.Finding;
import dev.tend.api.kind.Uid;
import dev.tend.api.machine.Status;
import dev.tend.engine.compile.Step;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * What one check of a resource that purges has told the engine.
 *
 * @param source what its source holds; empty if it has named no source
 * @param postponed what it wanted to delete, and was told to leave for later
 */
public record PurgeCheckReport(
    Step step, Finding finding, Optional<Map<Uid, Status>> source, Set<Uid> postponed) {}
