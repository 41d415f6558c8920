package io.bloomline.spark.internal;

import io.bloomline.hash.Platform;

/** Adds to the library's complaint about a JVM the Spark option that reaches that JVM. */
final class JvmFlag {
    private JvmFlag() {}

    static void requireOnDriver() {
        require("the driver", "--driver-java-options");
    }

    static void requireOnExecutor() {
        require("this executor", "spark.executor.extraJavaOptions");
    }

    private static void require(String jvm, String option) {
        try {
            Platform.require();
        } catch (IllegalStateException e) {
            throw new IllegalStateException(e.getMessage() + " on " + jvm + ", which takes its flags from " + option);
        }
    }
}
