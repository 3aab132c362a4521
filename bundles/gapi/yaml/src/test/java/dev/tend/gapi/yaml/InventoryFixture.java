package dev.tend.gapi.yaml;

import dev.tend.api.gapi.GraphSource;
import dev.tend.api.gapi.GraphVariable;
import dev.tend.api.graph.Value;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;

/**
 * A graph with an inventory, which is read as the host {@code web1} unless a test says otherwise.
 */
abstract class InventoryFixture extends GraphFolderFixture {
  static final String HOSTS =
      """
      web:
        hosts: {"web[1:2]": }
      db:
        hosts: {db1: {address: 192.0.2.9}}
      prod:
        children: {web: , db: }
      """;

  String host = "web1";

  @BeforeEach
  void writeInventory() throws IOException {
    hostnameIsFixed = true;
    write("inv/hosts.yml", HOSTS);
  }

  @Override
  public String hostname() {
    return host;
  }

  @Override
  public boolean isOnlyExamined() {
    return true;
  }

  static String graphWith(String vars, String value) {
    return withValue(vars, value) + "inventory: inv/hosts.yml\n";
  }

  String rendered(String template) throws Exception {
    return ((Value.Text) field(load(graphWith("{}", "!text \"" + template + '"')), 0, "value"))
        .text();
  }

  List<GraphVariable> variables(String... names) throws Exception {
    try (GraphSource source = new YamlGapi().open(this)) {
      return source.variables(List.of(names));
    }
  }
}
