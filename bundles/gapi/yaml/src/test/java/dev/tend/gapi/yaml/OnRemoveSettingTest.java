package dev.tend.gapi.yaml;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.graph.Graph;
import dev.tend.api.graph.Value;
import org.junit.jupiter.api.Test;

class OnRemoveSettingTest extends GraphFolderFixture {
  private static String reverse(Value.Mapping meta) {
    return meta.get("reverse").map(Value::toString).orElse("unset");
  }

  @Test
  void theGraphsSettingCoversIncludesAndCollectsButNoExport() throws Exception {
    write("more.yaml", "resources: {noop: [{name: included}]}");
    Graph graph =
        load(
            """
            graph: g
            on_remove: undo
            include: more.yaml
            collect: [{kind: file}]
            resources:
              noop:
              - {name: kept, on_remove: keep}
              - {name: old, meta: {reverse: false}}
              - {name: "@@plain"}
              - {name: "@@explicit", on_remove: undo}
            """);
    assertThat(graph.resources().stream().map(it -> reverse(it.meta())))
        .containsExactly("true", "false", "false");
    assertThat(graph.sharing().exports().stream().map(it -> reverse(it.meta())))
        .containsExactly("unset", "true");
    assertThat(reverse(graph.sharing().collects().getFirst().meta())).isEqualTo("true");
  }

  @Test
  void anIncludedFileCannotSetItForTheGraph() throws Exception {
    write("more.yaml", "on_remove: undo");
    assertThat(problems("graph: g\ninclude: more.yaml")).contains("cannot set on_remove");
  }
}
