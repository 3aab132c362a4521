package dev.tend.cli.report;

import dev.tend.api.graph.Problem;
import dev.tend.engine.Effort;
import dev.tend.engine.Observer;
import dev.tend.engine.Outcome;
import dev.tend.engine.Outline;
import dev.tend.engine.Status;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Passes every event on to several observers. It uses loops, since each lambda slows start-up. */
public final class CompositeObserver implements Observer {
  private final List<Observer> observers = new CopyOnWriteArrayList<>();

  public void add(Observer observer) {
    observers.add(observer);
  }

  @Override
  public void log(Level level, String origin, String message) {
    for (Observer observer : observers) {
      observer.log(level, origin, message);
    }
  }

  @Override
  public void switched(Outline graph) {
    for (Observer observer : observers) {
      observer.switched(graph);
    }
  }

  @Override
  public void rejected(List<Problem> problems) {
    for (Observer observer : observers) {
      observer.rejected(problems);
    }
  }

  @Override
  public void finished(Outcome outcome) {
    for (Observer observer : observers) {
      observer.finished(outcome);
    }
  }

  @Override
  public void measured(Effort effort) {
    for (Observer observer : observers) {
      observer.measured(effort);
    }
  }

  @Override
  public void retrying(Outcome failure, Duration delay) {
    for (Observer observer : observers) {
      observer.retrying(failure, delay);
    }
  }

  @Override
  public void progress(int done, int running, int total) {
    for (Observer observer : observers) {
      observer.progress(done, running, total);
    }
  }

  @Override
  public void converged(Status status) {
    for (Observer observer : observers) {
      observer.converged(status);
    }
  }
}
