// Each of these is defined in the file of this folder that is named after it.
#pragma once

#include "tools/cli/command.hpp"

namespace mondex::cli {

CommandPtr card_apdu_command();
CommandPtr card_serve_command();
CommandPtr card_show_command();
CommandPtr check_command();
CommandPtr conform_command();
CommandPtr contract_analyse_command();
CommandPtr contract_check_command();
CommandPtr contract_compose_command();
CommandPtr contract_monitor_command();
CommandPtr estimate_command();
CommandPtr explore_command();
CommandPtr fuzz_command();
CommandPtr issuer_audit_command();
CommandPtr issuer_block_command();
CommandPtr issuer_collect_command();
CommandPtr issuer_init_command();
CommandPtr issuer_issue_command();
CommandPtr issuer_load_command();
CommandPtr issuer_reconcile_command();
CommandPtr issuer_redeem_command();
CommandPtr issuer_refund_command();
CommandPtr issuer_retire_command();
CommandPtr issuer_show_command();
CommandPtr issuer_write_off_command();
CommandPtr pay_command();
CommandPtr play_command();
CommandPtr prove_command();
CommandPtr replay_command();
CommandPtr variants_command();

}  // namespace mondex::cli
