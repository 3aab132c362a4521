package org.example;

import dev.tend.api.gapi.Gapi;
import dev.tend.testkit.GapiContract;
import dev.tend.testkit.Sandbox;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;

/** The contract brings the tests, which open the GAPI in Tend's real engine. */
class @CLASS@Test implements GapiContract {
  @Override
  public Gapi gapi() {
    return new @CLASS@();
  }

  @Override
  public List<String> arguments(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("links"), "/srv/current -> release-1\n");
    return List.of(sandbox.path("links").toString());
  }

  @Override
  public void change(Sandbox sandbox) throws IOException {
    Files.writeString(sandbox.path("links"), "/srv/current -> release-2\n");
  }
}
