package dev.tend.resource.virt;

import java.util.Optional;

/**
 * A domain as it was found.
 *
 * @param stored what it would next start with
 * @param live what it runs with, unless it is shut off
 */
record FoundDomain(
    PowerState power,
    boolean persistent,
    DomainDefinition stored,
    Optional<DomainDefinition> live) {}
