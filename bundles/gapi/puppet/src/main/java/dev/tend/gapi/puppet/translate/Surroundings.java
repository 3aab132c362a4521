package dev.tend.gapi.puppet.translate;

import dev.tend.gapi.puppet.catalog.Catalog;

/**
 * What a translation may need besides its own resource.
 *
 * @param runInterval the seconds after which Puppet would look at everything again
 */
public record Surroundings(Catalog catalog, int runInterval, ModuleFiles files) {}
