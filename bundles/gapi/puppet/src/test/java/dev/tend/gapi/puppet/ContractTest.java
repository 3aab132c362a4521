package dev.tend.gapi.puppet;

import dev.tend.api.gapi.Gapi;
import dev.tend.api.kind.Resource;
import dev.tend.kit.json.JsonObject;
import dev.tend.kit.json.JsonWriter;
import dev.tend.resource.msg.MsgKind;
import dev.tend.testkit.GapiContract;
import dev.tend.testkit.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** On a saved catalog, which needs no Puppet. */
class ContractTest implements GapiContract {
  @Override
  public List<Resource<?>> otherKinds() {
    return List.of(new MsgKind());
  }

  @Override
  public Gapi gapi() {
    return new PuppetGapi();
  }

  @Override
  public List<String> arguments(Sandbox sandbox) throws IOException {
    return List.of(save(sandbox, "one").toString());
  }

  @Override
  public void change(Sandbox sandbox) throws IOException {
    var _ = save(sandbox, "two");
  }

  private static Path save(Sandbox sandbox, String message) throws IOException {
    JsonObject notice = JsonObject.of("type", "Notify", "title", message);
    return Files.writeString(
        sandbox.path("catalog.json"),
        JsonWriter.toText(JsonObject.of("resources", List.of(notice))));
  }
}
