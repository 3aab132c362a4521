package dev.tend.engine;

import dev.tend.api.graph.ResourceId;
import java.util.List;
import org.osgi.annotation.versioning.ProviderType;

/** The shape of a compiled graph. It holds no fields, and so no secrets. */
@ProviderType
public interface Outline {
  /** An edge after merging. An {@code auto} one follows from UIDs. */
  record Arrow(ResourceId from, ResourceId to, boolean notifies, boolean auto) {}

  String name();

  /** In an order that respects the edges. */
  List<ResourceId> resources();

  List<Arrow> edges();

  /** The graph in Graphviz's language. */
  String dot();
}
