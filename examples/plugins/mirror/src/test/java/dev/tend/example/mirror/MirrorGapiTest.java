package dev.tend.example.mirror;

import dev.tend.api.gapi.Gapi;
import dev.tend.testkit.GapiContract;
import dev.tend.testkit.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

class MirrorGapiTest implements GapiContract {
  @Override
  public Gapi gapi() {
    return new MirrorGapi();
  }

  @Override
  public List<String> arguments(Sandbox sandbox) throws IOException {
    Files.createDirectories(sandbox.path("source/deep"));
    Files.writeString(sandbox.path("source/file"), "text");
    Files.createSymbolicLink(sandbox.path("source/link"), Path.of("file"));
    return List.of(sandbox.path("source").toString(), "--var", "to=" + sandbox.path("copy"));
  }

  @Override
  public void change(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("source/deep/new"), "text");
  }
}
