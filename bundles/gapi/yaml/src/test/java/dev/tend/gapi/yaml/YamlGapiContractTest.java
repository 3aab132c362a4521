package dev.tend.gapi.yaml;

import dev.tend.api.gapi.Gapi;
import dev.tend.testkit.GapiContract;
import dev.tend.testkit.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

class YamlGapiContractTest implements GapiContract {
  @Override
  public Gapi gapi() {
    return new YamlGapi();
  }

  @Override
  public List<String> arguments(Sandbox sandbox) throws IOException {
    return List.of(Files.writeString(sandbox.path("site.yaml"), "graph: first\n").toString());
  }

  @Override
  public void change(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("site.yaml"), "graph: second\n");
  }
}
