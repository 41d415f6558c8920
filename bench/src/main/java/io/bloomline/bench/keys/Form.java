package io.bloomline.bench.keys;

/** What the keys are, and how the caller holds them. */
public enum Form {
    LONG("`long`"),
    HOST("host name as `String`"),
    URL("URL as `String`"),
    ACCENTED("host name as non-ASCII `String`"),
    BUILDER("host name as `StringBuilder`"),
    BYTES("host name as `byte[]`"),
    BYTE_BUFFER("host name in a `ByteBuffer`"),
    DIRECT_BUFFER("host name in a `DirectBuffer`"),
    PAIR("two `long`s"),
    KEY("`Key` of two `long`s");

    private final String label;

    Form(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }

    /** The keys of the three forms that are held as a {@code String}. */
    public KeyMaker<String[]> strings() {
        return switch (this) {
            case HOST -> KeyMaker.each(Names::host, String[]::new);
            case URL -> KeyMaker.each(Names::url, String[]::new);
            case ACCENTED -> KeyMaker.each(id -> "\u00fc" + Names.host(id), String[]::new);
            default -> throw new IllegalArgumentException("this library takes no keys of the form " + this);
        };
    }
}
