#!/usr/bin/env bash
# Tunes the search's constants that matter most, in each game, in under an hour on two cores.
# Usage: tune_search.sh TSURARA FOLDER
set -euo pipefail
tsurara=${1:?the program} folder=${2:?a folder for the runs}

# NAME=MIN,MAX,NUDGE. A nudge is about twice what the value may be wrong by.
both=(
    'reverse_futility_base=0,400,90'
    'reverse_futility_margin=0,400,45'
    'unexpected_lead_margin=-100,600,130'
    'quiet_lead_margin=-100,800,180'
    'razor_base=100,1500,250'
    'null_move_base=32,144,24'
    'double_margin=0,300,15'
    'triple_margin=0,1000,170'
    'singular_margin=1,16,1'
    'singular_depth=3,12,1.5'
    'internal_depth=2,12,2'
    'hindsight_gain=-400,600,220'
    'hindsight_loss=0,1000,220'
    'cutoff_doubt=0,60,22'
    'fail_high_reduction=0,4,1.5'
    'futility_margin=40,500,55'
    'check_doubt=0,7000,900'
    'capture_doubt=0,5000,800'
    'late_doubt=0,2500,280'
    'quiet_deficit_doubt=0,150,32'
    'forcing_deficit_doubt=0,400,90'
    'quiet_trust=0,30,5'
    'patience_base=0,5000,900'
    'patience_slope=200,1500,220'
    'cutoff_patience=-1500,1500,700'
    'quiet_sacrifice=10,400,140'
    'quiescence_futility=0,700,110'
    'quiescence_count=1,8,1.2'
    'correction_weight=0,80,15'
    'reduction_base=-2500,2000,600'
    'reduction_slope=0,1200,170'
    'cutoff_reduction=0,3072,800'
    'worsening_reduction=-512,2048,500'
    'refuted_reduction=-512,2048,700'
    'capture_best_reduction=-512,2048,700'
    'pv_relief=0,2560,700'
    'evasion_relief=0,2560,700'
    'prior_weight=0,250,45'
    'form_weight=0,100,18'
    'sequel_weight=0,16,4.5'
)
freeze=(
    'freeze_threat_margin=0,300,45'
    'freeze_futility=0,1500,300'
    'freeze_doubt=0,7000,1000'
    'freeze_check_doubt=0,7000,1000'
    'freeze_relief=-1024,2048,700'
    'bare_history_weight=0,16,5'
)
openings=(openings --count 1200 --formations --nodes 2000 --seed 7)
tune=(tune --resign-plies 4 --max-plies 300 --engine option.USI_Hash=16 option.USI_OwnBook=false)

mkdir -p "$folder"
"$tsurara" "${openings[@]}" --freezes 0 --plies 6 --max-score 200 --out "$folder/ordinary.usi"
"$tsurara" "${openings[@]}" --plies 2 --max-score 250 --out "$folder/freeze.usi"
"$tsurara" "${tune[@]}" "${both[@]/#/--option=}" --freezes 0 --pairs 660 --nodes 20000 --rate 0.009 \
    --resign-score 1000 --openings "$folder/ordinary.usi" --out "$folder/ordinary"
"$tsurara" "${tune[@]}" "${both[@]/#/--option=}" "${freeze[@]/#/--option=}" --pairs 720 --nodes 12000 --rate 0.007 \
    --resign-score 2000 --openings "$folder/freeze.usi" --out "$folder/freeze"
