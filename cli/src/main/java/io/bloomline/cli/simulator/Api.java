package io.bloomline.cli.simulator;

import io.bloomline.FilterSpec;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The calls that the page makes. Each tab has a filter of its own, under a name that it picks. */
final class Api {
    /** Beyond this, the filter that has been idle longest is dropped. */
    static final int MAX_TABS = 8;

    private final Map<String, Simulation> byLastUse = new LinkedHashMap<>(MAX_TABS, 1, true);

    /** A call reads only the fields that it needs. */
    record Request(
            @Nullable String action,
            @Nullable String tab,
            @Nullable String layout,
            int bits,
            int hashes,
            int linesPerKey,
            @Nullable String key,
            int count) {}

    /** A call that changes the filter gives a state, and one that concerns a key gives an answer. */
    record Reply(@Nullable Answer answer, @Nullable State state) {}

    /** Throws {@link IllegalArgumentException}, having changed nothing, if the request cannot be met. */
    synchronized Reply handle(Request request) throws IOException {
        String tab = required("tab", request.tab());
        return switch (required("action", request.action())) {
            case "create" -> new Reply(null, create(tab, specOf(request)).state());
            case "lookup" -> new Reply(of(tab).lookUp(required("key", request.key())), null);
            case "find" -> new Reply(of(tab).findFalsePositive(), null);
            case "add" -> new Reply(of(tab).add(required("key", request.key())), of(tab).state());
            case "pour" -> {
                of(tab).pour(request.count());
                yield new Reply(null, of(tab).state());
            }
            default -> throw new IllegalArgumentException("action must be create, add, lookup, find or pour");
        };
    }

    private static FilterSpec specOf(Request request) {
        return switch (required("layout", request.layout())) {
            case "line" -> Geometry.lines(request.bits(), request.hashes(), request.linesPerKey());
            case "classic" -> Geometry.classic(request.bits(), request.hashes());
            default -> throw new IllegalArgumentException("layout must be line or classic");
        };
    }

    private Simulation create(String tab, FilterSpec spec) {
        Simulation simulation = new Simulation(spec);
        Simulation dropped = byLastUse.put(tab, simulation);
        if (byLastUse.size() > MAX_TABS) {
            dropped = byLastUse.remove(byLastUse.keySet().iterator().next());
        }
        if (dropped != null) {
            dropped.close();
        }
        return simulation;
    }

    private Simulation of(String tab) {
        Simulation simulation = byLastUse.get(tab);
        if (simulation == null) {
            throw new IllegalArgumentException("this tab's filter is gone, as the simulator keeps only the " + MAX_TABS
                    + " last used: press \"Empty the filter\" for a new one");
        }
        return simulation;
    }

    private static String required(String name, @Nullable String value) {
        if (value == null) {
            throw new IllegalArgumentException(name + " is missing");
        }
        return value;
    }
}
