package io.bloomline.cli;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonObject;
import java.util.Locale;

/** Facts, gathered both as aligned lines and as the members of a JSON object. */
final class Report {
    private static final Gson JSON = new GsonBuilder().setPrettyPrinting().create();

    private final StringBuilder lines = new StringBuilder();
    private final JsonObject members = new JsonObject();

    Report line(String label, String value) {
        lines.append(String.format(Locale.ROOT, "%-16s%s\n", label, value));
        return this;
    }

    Report member(String name, Object value) {
        members.add(name, JSON.toJsonTree(value));
        return this;
    }

    JsonObject members() {
        return members;
    }

    String text() {
        return lines.toString();
    }

    String json() {
        return JSON.toJson(members) + "\n";
    }
}
