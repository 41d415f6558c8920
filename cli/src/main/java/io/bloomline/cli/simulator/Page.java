package io.bloomline.cli.simulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.Base64;
import java.util.List;
import java.util.Objects;

/** The one document, with its style and scripts inlined, and a content security policy that admits nothing else. */
record Page(String html, String policy) {
    private static final List<String> SCRIPTS = List.of(
            "common.js",
            "engine.js",
            "bits.js",
            "pins.js",
            "plot.js",
            "figures.js",
            "answer.js",
            "shape.js",
            "main.js");

    static Page assemble() throws IOException {
        String style = resource("page.css");
        StringBuilder scripts = new StringBuilder();
        for (String name : SCRIPTS) {
            scripts.append(resource(name));
        }
        String script = scripts.toString();
        String html = resource("page.html")
                .replace("<style></style>", "<style>" + style + "</style>")
                .replace("<script type=\"module\"></script>", "<script type=\"module\">" + script + "</script>");
        String policy = String.join(
                "; ",
                "default-src 'none'",
                "style-src " + digestOf(style),
                "script-src " + digestOf(script),
                "connect-src 'self'",
                "img-src data:",
                "base-uri 'none'",
                "form-action 'none'",
                "frame-ancestors 'none'",
                // Makes the browser throw if a script ever hands it a string as markup.
                "require-trusted-types-for 'script'");
        return new Page(html, policy);
    }

    private static String resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(Page.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        }
    }

    private static String digestOf(String text) {
        try {
            byte[] digest = MessageDigest.getInstance("SHA-256").digest(text.getBytes(UTF_8));
            return "'sha256-" + Base64.getEncoder().encodeToString(digest) + "'";
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("every JVM must have SHA-256", e);
        }
    }
}
