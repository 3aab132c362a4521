package dev.tend.gapi.yaml.value;

import dev.tend.api.graph.InvalidGraphException;
import dev.tend.gapi.yaml.syntax.YamlNode;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Variables that a {@link VariableTable} gets from elsewhere, such as an inventory. */
public interface VariableSource {
  Collection<String> names();

  /** The value, whose parts may be {@link YamlNode.Deferred}; or null if the name is undefined. */
  @Nullable YamlNode get(String name) throws InvalidGraphException;

  /** Where the name is declared, strongest first. */
  default List<YamlNode.Entry> declarations(String name) {
    return List.of();
  }

  /** Has values evaluated again, because something that they may read has changed. */
  default void clearCache() {}
}
