package dev.tend.resource.download;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A server on the loopback address that sends each answer exactly as given, and hangs up. */
final class ScriptedServer implements AutoCloseable {
  final List<String> requestLines = new CopyOnWriteArrayList<>();
  private final ServerSocket listener = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());

  /** In an answer, ~ stands for the end of a line. */
  ScriptedServer(String... answers) throws IOException {
    Thread.startVirtualThread(() -> serve(answers));
  }

  String url() {
    return "http://localhost:" + listener.getLocalPort();
  }

  private void serve(String... answers) {
    for (String answer : answers) {
      try (Socket client = listener.accept()) {
        var request = new BufferedReader(new InputStreamReader(client.getInputStream(), UTF_8));
        requestLines.add(request.lines().takeWhile(line -> !line.isEmpty()).toList().getFirst());
        client.getOutputStream().write(answer.replace("~", "\r\n").getBytes(UTF_8));
      } catch (IOException closed) {
        return;
      }
    }
  }

  @Override
  public void close() throws IOException {
    listener.close();
  }
}
