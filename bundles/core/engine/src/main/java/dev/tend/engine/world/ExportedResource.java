package dev.tend.engine.world;

import dev.tend.api.Failure;
import dev.tend.api.graph.Declaration;
import dev.tend.api.graph.ResourceId;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.osgi.annotation.versioning.ProviderType;

/** A resource that a host has exported. It is read only if it is collected. */
@ProviderType
public interface ExportedResource {
  /**
   * Decodes it.
   *
   * @throws Failure if it is malformed
   */
  Declaration read() throws Failure;

  /** Who exports what. */
  record Source(String host, ResourceId id) {}

  /**
   * What has changed between two states of the World.
   *
   * @param changed empty where an export has been withdrawn
   * @param malformed all keys that lie among exports but name none, each in words
   */
  record Changes(Map<Source, Optional<ExportedResource>> changed, List<String> malformed) {}
}
