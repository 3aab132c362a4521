package dev.tend.engine.run;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import java.util.Optional;
import java.util.Set;

/** The kinds and GAPIs that are installed. Listing names must not start any of them. */
public interface Plugins {
  Set<String> kindNames();

  Optional<Resource<?>> kind(String name);

  Set<String> gapiNames();

  Optional<Gapi> gapi(String name);
}
