"""Edits that wrap our card's `transmit`, as an engineer's firmware would."""

TRANSMIT = "size_t mondex_card_transmit(mondex_card* card,"
END = "  return reply.size;\n}\n"
PARAMETERS = ("mondex_card* card, const uint8_t* command, size_t size, "
              "uint8_t* response")


def around(body, before=""):
    """`body` is a new `transmit`, in which `INNER` calls ours. `host` is the
    card's `mondex_host`, if `body` mentions it."""
    edits = [("mondex.cpp", TRANSMIT, "static size_t inner(mondex_card* card,"),
             ("mondex.cpp", END, END + f"""
              #define PARAMETERS {PARAMETERS}
              #define INNER inner(card, command, size, response)
              {before}
              size_t mondex_card_transmit(PARAMETERS) {{ {body} }}""")]
    if "host" in body:
        edits += [("mondex.cpp", "using mondex::Embedded;\n",
                   "using mondex::Embedded;\nstatic mondex_host host;\n"),
                  ("mondex.cpp", "  new (card)",
                   "  ::host = *host;\n  new (card)")]
    return edits
