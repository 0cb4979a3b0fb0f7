// Preloaded, this makes PC/SC lose the reply to the LOST_REPLY'th command. vpcd
// cannot show that, since it then reports its card as removed.
#include <dlfcn.h>
#include <winscard.h>

#include <cstdlib>
#include <string>

LONG SCardTransmit(SCARDHANDLE hCard, const SCARD_IO_REQUEST* pioSendPci,
                   LPCBYTE pbSendBuffer, DWORD cbSendLength,
                   SCARD_IO_REQUEST* pioRecvPci, LPBYTE pbRecvBuffer,
                   LPDWORD pcbRecvLength) {
  static int commands = 0;
  const auto real = reinterpret_cast<decltype(&SCardTransmit)>(
      dlsym(RTLD_NEXT, "SCardTransmit"));
  const LONG result = real(hCard, pioSendPci, pbSendBuffer, cbSendLength,
                           pioRecvPci, pbRecvBuffer, pcbRecvLength);
  const char* lost = std::getenv("LOST_REPLY");
  return lost != nullptr && ++commands == std::stoi(lost)
             ? SCARD_E_NOT_TRANSACTED
             : result;
}
