package dev.tend.gapi.puppet.translate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.tend.api.Bytes;
import dev.tend.api.graph.Place;
import dev.tend.kit.json.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.io.TempDir;

/** Translates catalogs that are written as JSON with single quotes, and $DIR for a folder. */
abstract class TranslatorTestBase {
  @TempDir Path folder;

  static String resource(String type, String title, String parameters) {
    return "{'type':'%s','title':'%s','parameters':{%s}}".formatted(type, title, parameters);
  }

  /** What becomes of the first. */
  ItemHandling translate(String... resources) throws Exception {
    String json =
        ("{'resources':[" + String.join(",", resources) + "]}")
            .replace('\'', '"')
            .replace("$DIR", folder.toString());
    PuppetCatalog catalog =
        new PuppetCatalog(JsonObject.parse(json.getBytes(StandardCharsets.UTF_8)), Place.NOWHERE);
    ModuleFiles local = ModuleFiles.on(List.of(folder));
    ModuleFiles files =
        url ->
            url.endsWith("/served")
                ? Optional.of(new ModuleFiles.Fetched(Bytes.utf8("served")))
                : local.find(url);
    return CatalogTranslator.translate(
            new TranslationContext(catalog, 1800, files, (file, _) -> Files.readAllBytes(file)))
        .get(catalog.items().getFirst());
  }

  ItemHandling.Native translateNatively(String... resources) throws Exception {
    ItemHandling handling = translate(resources);
    assertThat(handling).isInstanceOf(ItemHandling.Native.class);
    return (ItemHandling.Native) handling;
  }

  Map<String, Object> fields(String... resources) throws Exception {
    return Map.copyOf(translateNatively(resources).main().fields());
  }

  String reason(String... resources) throws Exception {
    ItemHandling handling = translate(resources);
    assertThat(handling).isInstanceOf(ItemHandling.HandedOver.class);
    return ((ItemHandling.HandedOver) handling).reason();
  }

  Path write(String name, String text) throws IOException {
    Path path = folder.resolve(name);
    Files.createDirectories(path.getParent());
    return Files.writeString(path, text);
  }
}
